# Turns the folder PAGE into the C++ file OUTPUT, which defines what page_file.h declares.
#
# The scripts are modules, joined into one so that a page needs no other file and the build no bundler. So they
# import only by name, and no two of them may declare the same name at their top level.

cmake_minimum_required(VERSION 3.22)

set(import_pattern "import {[^}]*} from \"\\./([a-z_]+\\.js)\";\n")

# Appends a module to `script`, after those that it imports.
function(add_module name)
  if(name IN_LIST modules)
    return()
  endif()
  list(APPEND modules ${name})
  file(READ ${PAGE}/${name} text)
  while(text MATCHES "${import_pattern}")
    string(REPLACE "${CMAKE_MATCH_0}" "" text "${text}")
    add_module(${CMAKE_MATCH_1})
  endwhile()
  string(REPLACE "\nexport " "\n" text "${text}")
  set(script "${script}${text}" PARENT_SCOPE)
  set(modules ${modules} PARENT_SCOPE)
endfunction()

function(add_constant name hex)
  string(LENGTH "${hex}" digits)
  math(EXPR size "${digits} / 2")
  string(REGEX REPLACE "(..)" "'\\\\x\\1'," characters "${hex}")
  string(APPEND code "static constexpr char ${name}Bytes[] = {${characters}};\n"
    "constinit const std::string_view ${name}(${name}Bytes, ${size});\n")
  set(code "${code}" PARENT_SCOPE)
endfunction()

add_module(main.js)
file(READ ${PAGE}/page.css style)
file(READ ${PAGE}/page.html page)
string(SHA256 script_digest "${script}")
string(SHA256 style_digest "${style}")
string(CONFIGURE "${page}" page @ONLY)
string(HEX "${page}" page)

set(code "#include \"offline/write/html/page_file.h\"\n\nnamespace extrae::writers::html {\n")
add_constant(kPageTemplate ${page})
add_constant(kScriptDigest ${script_digest})
add_constant(kStyleDigest ${style_digest})
file(WRITE ${OUTPUT} "${code}}\n")
