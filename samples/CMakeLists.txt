# A project of its own, built against an install: cmake -S samples -B DIR -DCMAKE_PREFIX_PATH=PREFIX
cmake_minimum_required(VERSION 3.22)
project(ExtraeSamples LANGUAGES C CXX)

include(CheckLanguage)
check_language(Fortran)
if(CMAKE_Fortran_COMPILER)
  enable_language(Fortran)
endif()

find_package(Extrae REQUIRED)

file(GLOB lists CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(list IN LISTS lists)
  cmake_path(GET list PARENT_PATH folder)
  add_subdirectory(${folder})
endforeach()

add_executable(hello hello/hello.c)
target_link_libraries(hello PRIVATE Extrae::extrae)

add_executable(word_counter demo/word_counter.cpp)
target_compile_features(word_counter PRIVATE cxx_std_17)
target_link_libraries(word_counter PRIVATE Extrae::extrae)

if(Extrae_JAR)
  find_package(Java REQUIRED COMPONENTS Development)
  include(UseJava)
  add_jar(demo SOURCES demo/TextSurvey.java demo/WordCounter.java INCLUDE_JARS ${Extrae_JAR})
endif()
