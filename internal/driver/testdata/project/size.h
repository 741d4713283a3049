#define SIZE 160
