void product(int n, double C[n][n], double A[n][n], double B[n][n]) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      for (int k = 0; k < n; k++)
        C[i][j] += A[i][k] * B[k][j];
}

void poke(int n, volatile int *port) {
	for (int i = 0; i < n; i++) // <script>document.title = "hijacked"</script>
		port[i] = i;
}
