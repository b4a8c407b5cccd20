#include <ctype.h>
#include <stdarg.h>
#include <string.h>

#include "course.h"

static double total(int count, ...) {
    va_list list;
    va_start(list, count);
    double sum = 0;
    while (count--) sum += va_arg(list, int), sum += va_arg(list, double);
    va_end(list);
    return sum;
}
static int next_number() { static int n = 10; return n++; }

int main(int argc, char* argv[]) {
    char text[64] = "alpha,beta;;gamma", copy[64], word[8];
    for (char* part = strtok(text, ",;"); part; part = strtok(NULL, ",;")) printf("%-6s|%c|", part, toupper(*part));
    int written = snprintf(copy, 12, "%05d %+.1e %#x", 42, 12345.678, 255), a;
    printf("\n%s %d %zu %d\n", copy, written, strlen(copy), strcmp("abc", "abd") < 0);
    float b;
    int read = sscanf("17: 2.5e1 abc9", "%d: %f %7[a-z]", &a, &b, word);
    printf("%d %d %g %s %ld %g %g\n", read, a, b, word, strtol("-0x1f", NULL, 0), atof("1e-3"), total(2, 1, .5, 2, .25));
    int rows = argc + 2, columns = next_number() - 6;
    double grid[rows][columns];
    for (int i = 0; i < rows * columns; i++) grid[i / columns][i % columns] = i;
    int* grown = (int*)realloc(calloc(2, sizeof(int)), 400);
    FILE* file = tmpfile();
    fprintf(file, "%d\nsecond line\n", next_number()), rewind(file);
    fscanf(file, "%d ", &a), fgets(copy, sizeof copy, file);
    printf("%g %zu %d %d %s", grid[2][1], sizeof grid, grown[1], a, copy);
    fclose(file), free(grown);
}
