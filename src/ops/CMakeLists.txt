target_sources(weft PRIVATE cast.cpp job.cpp multiply.cpp print.cpp tensor_ref.cpp)
weft_dispatch_sources(weft tables.cpp)
