// A heap in place of the C library's, for the program and for the code that polly-go generates. Each
// block ends at a page that cannot be read, starts out as rubbish, and is unmapped when it is freed.
enum { PAGE = 4096, ALIGNMENT = 16 };

static int rubbish = 0x3d;

struct block {
  char *pages;
  size_t mapped, bytes;
};

static size_t whole_pages(size_t bytes) { return (bytes + PAGE - 1) / PAGE * PAGE; }

static char *map_guarded(size_t bytes) {
  char *pages = (char *)mmap(0, bytes + 2 * PAGE, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0) + PAGE;
  if (mprotect(pages, bytes, PROT_READ | PROT_WRITE)) perror("mprotect"), _exit(1);
  return pages;
}

static void unmap_guarded(char *pages, size_t bytes) { munmap(pages - PAGE, bytes + 2 * PAGE); }

static struct block *block_of(void *data) { return (struct block *)data - 1; }

void *aligned_alloc(size_t alignment, size_t bytes) {
  alignment = MAX(alignment, ALIGNMENT);
  size_t mapped = whole_pages(sizeof(struct block) + alignment + bytes);
  char *pages = map_guarded(mapped), *data = (char *)((size_t)(pages + mapped - bytes) & -alignment);
  *block_of(data) = (struct block){pages, mapped, bytes};
  return memset(data, rubbish, bytes);
}

void free(void *data) {
  if (data) unmap_guarded(block_of(data)->pages, block_of(data)->mapped);
}

void *malloc(size_t bytes) { return aligned_alloc(ALIGNMENT, bytes); }
void *calloc(size_t count, size_t each) { return memset(malloc(count * each), 0, count * each); }
void *memalign(size_t alignment, size_t bytes) { return aligned_alloc(alignment, bytes); }
int posix_memalign(void **data, size_t alignment, size_t bytes) { return *data = aligned_alloc(alignment, bytes), 0; }

void *realloc(void *old, size_t bytes) {
  void *data = malloc(bytes);
  if (old) memcpy(data, old, MIN(bytes, block_of(old)->bytes));
  free(old);
  return data;
}
