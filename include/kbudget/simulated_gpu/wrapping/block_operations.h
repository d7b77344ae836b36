/* GCC turns these into instructions that have no hook if it knows the size, so each file of a program whose memory is
   tracked begins with this one. It is C, and may come before assembly. */
#pragma once
#pragma GCC system_header

#ifndef __ASSEMBLER__

#ifdef __cplusplus
extern "C" {
#endif
void* kbudget_memcpy(void*, const void*, __SIZE_TYPE__) __asm__("memcpy") __attribute__((nothrow, leaf));
void* kbudget_memmove(void*, const void*, __SIZE_TYPE__) __asm__("memmove") __attribute__((nothrow, leaf));
void* kbudget_memset(void*, int, __SIZE_TYPE__) __asm__("memset") __attribute__((nothrow, leaf));
#ifdef __cplusplus
}
#endif

#define __builtin_memcpy(...) kbudget_memcpy(__VA_ARGS__)
#define __builtin_memmove(...) kbudget_memmove(__VA_ARGS__)
#define __builtin_memset(...) kbudget_memset(__VA_ARGS__)
#define __builtin___memcpy_chk(to, from, bytes, room) kbudget_memcpy(to, from, bytes)
#define __builtin___memmove_chk(to, from, bytes, room) kbudget_memmove(to, from, bytes)
#define __builtin___memset_chk(to, value, bytes, room) kbudget_memset(to, value, bytes)

#endif
