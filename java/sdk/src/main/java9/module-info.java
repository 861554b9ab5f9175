/** The tracing API, and Extrae's {@code Wrapper}. */
module io.extraesdk {
  exports es.bsc.cepbatools.extrae;
  exports io.extraesdk;
}
