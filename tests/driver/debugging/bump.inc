  total = total + 1
