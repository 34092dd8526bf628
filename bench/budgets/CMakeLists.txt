include(../contenders.cmake)

weft_add_bench_program(weft_probe probe.cpp)
target_link_options(weft_probe PRIVATE -static)
weft_add_contender(weft_probe weft SOURCES core/weft.cpp everyday/weft.cpp jobs/weft_filters.cpp jobs/weft_pixels.cpp
  jobs/weft_signals.cpp margins/weft.cpp axes/weft_short.cpp OPTIONS -O2 LIBRARIES weft::weft)
weft_add_contender(weft_probe weft_run_time SOURCES jobs/weft_run_time.cpp OPTIONS -O2 LIBRARIES weft::weft)
weft_add_contender(weft_probe weft_plain SOURCES core/weft.cpp OPTIONS -O2 -DBENCH_PLAIN LIBRARIES weft::weft)
weft_add_contender(weft_probe loop SOURCES core/loop.cpp everyday/loop.cpp jobs/loop.cpp margins/loop.cpp axes/loop.cpp
  OPTIONS ${peer_options})
weft_add_contender(weft_probe hand SOURCES core/neon.cpp OPTIONS ${peer_options})

set(budgets python3 -B "${CMAKE_CURRENT_SOURCE_DIR}/budgets.py" $<TARGET_FILE:weft_probe>)
add_custom_target(weft_budgets COMMAND ${budgets} check USES_TERMINAL VERBATIM)
add_custom_target(weft_budgets_record COMMAND ${budgets} record USES_TERMINAL VERBATIM)
add_custom_target(weft_budgets_model COMMAND ${budgets} model USES_TERMINAL VERBATIM)
