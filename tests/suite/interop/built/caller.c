extern float tolerance; // FINDS variable-type: `real(8)`
void label_(char *, int *);

void caller(char *text, int *n) {
    label_(text, n); // FINDS missing-length: the hidden length of `text`
}
