int short_in_c_[2];
