/** The back ends, and the choice between them. Nothing here is for programs to use: any release may change it. */
package io.extraesdk.internal;
