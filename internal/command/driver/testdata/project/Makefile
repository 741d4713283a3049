CFLAGS = -O2 -MMD -Wall -Werror

app: main.o kernel.o
	$(CC) $^ -o $@

-include main.d kernel.d
