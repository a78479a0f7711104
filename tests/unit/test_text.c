#include "protocol/text.h"

#include <criterion/criterion.h>

static const char *cut(const char *text, size_t limit)
{
    static char copy[64];
    size_t size = zc_text_copy(copy, zc_text_of(text), limit);
    cr_assert_leq(size, limit);
    copy[size] = '\0';
    return copy;
}

Test(text, what_fits_is_copied_whole)
{
    cr_assert_str_eq(cut("12345678", 8), "12345678");
    cr_assert_str_eq(cut("", 8), "");
    cr_assert_str_eq(cut(NULL, 8), "");
}

Test(text, what_does_not_fit_ends_in_an_ellipsis)
{
    cr_assert_str_eq(cut("123456789", 8), "12345…");
}

Test(text, is_cut_between_characters)
{
    cr_assert_str_eq(cut("ééééééééé", 8), "éé…");
    cr_assert_str_eq(cut("€€€€€€", 8), "€…");
    cr_assert_str_eq(cut("€€€€€€", 9), "€€…");
    for (size_t limit = 8; limit < 11; limit++)
        cr_assert_str_eq(cut("😀😀😀😀", limit), "😀…");
    cr_assert_str_eq(cut("😀😀😀😀", 11), "😀😀…");
}

Test(text, that_is_not_utf8_is_cut_all_the_same)
{
    cr_assert_str_eq(cut("\x80\x80\x80\x80\x80\x80\x80\x80\x80", 8), "\x80\x80…");
}
