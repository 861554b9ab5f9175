/** The link to the native runtime. Nothing here is for programs to use: any release may change it. */
package io.extraesdk.internal;
