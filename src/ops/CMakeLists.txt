set(sources cast.cpp job.cpp multiply.cpp print.cpp tensor_ref.cpp)
target_sources(weft PRIVATE ${sources})
set_source_files_properties(${sources} TARGET_DIRECTORY weft PROPERTIES UNITY_GROUP ops)
weft_dispatch_sources(weft tables.cpp)
