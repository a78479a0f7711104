/* Compiled once for each UNIT: 1,000 calls, each two inlined templates deep, in 100 functions. */
#include <functional>
#include <map>
#include <memory>
#include <regex>
#include <string>
#include <utility>
#include <vector>

extern "C" void take_stack(void);

namespace generated
{
using Table = std::map<std::string, std::vector<std::shared_ptr<std::regex>>>;

template <int Unit, int Number> struct Subject {
    template <int Site> static inline __attribute__((always_inline)) void call(Table &table)
    {
        if (table.size() != Number * 10 + Site + 1)
            take_stack();
        __asm__ volatile("" ::: "memory");
    }

    template <int... Sites>
    static inline __attribute__((always_inline)) void call_all(Table &table,
                                                               std::integer_sequence<int, Sites...>)
    {
        (call<Sites>(table), ...);
    }

    static __attribute__((noinline)) void visit(Table &table)
    {
        call_all(table, std::make_integer_sequence<int, 10>());
    }
};

template <int... Numbers> static void visit_all(std::integer_sequence<int, Numbers...>)
{
    Table table;
    (Subject<UNIT, Numbers>::visit(table), ...);
}
} // namespace generated

static void visit_unit()
{
    generated::visit_all(std::make_integer_sequence<int, 100>());
}

static void (*const listed)() __attribute__((used, section("units"))) = visit_unit;
