add_subdirectory(dense_layer)

find_path(WEFT_CLI11_INCLUDE_DIR CLI/CLI.hpp)
find_path(WEFT_STB_INCLUDE_DIR stb_image.h PATH_SUFFIXES stb)
find_path(WEFT_EXIF_INCLUDE_DIR libexif/exif-data.h)
find_library(WEFT_EXIF_LIBRARY exif)
find_path(WEFT_SNDFILE_INCLUDE_DIR sndfile.hh)
find_library(WEFT_SNDFILE_LIBRARY sndfile)

if(NOT WEFT_CLI11_INCLUDE_DIR)
  message(WARNING "Leaving out the examples that read files: they need CLI11 (Debian: libcli11-dev)")
  return()
endif()

add_library(example_command_line STATIC common/command_line.cpp)
target_include_directories(example_command_line PUBLIC .)
target_include_directories(example_command_line SYSTEM PRIVATE ${WEFT_CLI11_INCLUDE_DIR})
target_link_libraries(example_command_line PUBLIC weft::weft)

# These files have no hot loop, and compile several times faster unoptimised.
set_source_files_properties(common/command_line.cpp PROPERTIES COMPILE_OPTIONS -O0)

# <name>/main.cpp handles arguments and files; <name>/<name>.cpp holds the expressions, for each instruction set.
function(add_example name files_library)
  add_executable(${name} ${name}/main.cpp)
  weft_dispatch_sources(${name} ${name}/${name}.cpp)
  target_link_libraries(${name} PRIVATE ${files_library} example_command_line)
endfunction()

if(WEFT_STB_INCLUDE_DIR AND WEFT_EXIF_INCLUDE_DIR AND WEFT_EXIF_LIBRARY)
  add_library(example_image STATIC common/image.cpp common/orientation.cpp common/stb.cpp)
  target_include_directories(example_image SYSTEM PRIVATE ${WEFT_STB_INCLUDE_DIR} ${WEFT_EXIF_INCLUDE_DIR})
  target_link_libraries(example_image PUBLIC weft::weft PRIVATE ${WEFT_EXIF_LIBRARY})
  add_example(vignette example_image)
  add_example(camera example_image)
  add_example(preprocess example_image)
else()
  message(WARNING "Leaving out vignette, camera and preprocess: they need stb and libexif (Debian: libstb-dev, libexif-dev)")
endif()

if(WEFT_SNDFILE_INCLUDE_DIR AND WEFT_SNDFILE_LIBRARY)
  add_library(example_sound STATIC common/sound.cpp common/low_pass.cpp)
  target_include_directories(example_sound SYSTEM PUBLIC ${WEFT_SNDFILE_INCLUDE_DIR})
  target_link_libraries(example_sound PUBLIC weft::weft ${WEFT_SNDFILE_LIBRARY})
  add_example(mixer example_sound)
  add_example(fm_receiver example_sound)
elseif(NOT CMAKE_CROSSCOMPILING)
  message(WARNING "Leaving out mixer and fm_receiver: they need libsndfile (Debian: libsndfile1-dev)")
endif()
