# Tag numbers belong to each UPC compiler, so users compile the adapter themselves.
install(DIRECTORY ./ DESTINATION share/extrae/gasp FILES_MATCHING PATTERN *.c PATTERN *.h PATTERN *.upc)
