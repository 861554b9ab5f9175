# No module itself: those that record the sites of calls link it. The reader of ELF is compiled again, as code for the host.
extrae_module(sites IN_HOST SOURCES site_frames.cpp ../../../shared/symbols/elf_file.cpp USES extrae_platform)
