int successor(int n) { return n + 1; }
