int short_in_c_[2];
struct { int n; } bare = {1};
