project('app', 'c')
executable('app', 'main.c', 'kernel.c')
