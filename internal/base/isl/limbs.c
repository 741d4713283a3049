// Nearly all of isl's numbers are one word long, and GMP calls malloc for each. Keeping the freed words
// of each thread on a list saves that.
//
// They stay blocks of malloc's, so any other user of GMP in the process may still free them.

#include <gmp.h>
#include <stdlib.h>

enum { small = 24, most_kept = 1 << 16 };

static _Thread_local void *kept;
static _Thread_local int count;

static void *checked(void *block) {
	if (!block)
		abort();
	return block;
}

static void *take(size_t bytes) {
	void *block = kept;
	if (bytes > small || !block)
		return checked(malloc(bytes > small ? bytes : small));
	kept = *(void **)block;
	count--;
	return block;
}

static void *resize(void *block, size_t old, size_t bytes) {
	return old <= small && bytes <= small ? block : checked(realloc(block, bytes > small ? bytes : small));
}

static void give(void *block, size_t bytes) {
	if (bytes > small || count == most_kept) {
		free(block);
		return;
	}
	*(void **)block = kept;
	kept = block;
	count++;
}

__attribute__((constructor)) static void use_lists(void) { mp_set_memory_functions(take, resize, give); }
