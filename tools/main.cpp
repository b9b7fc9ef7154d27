#include "tools/program.h"

int main(int argc, char** argv) { return drop7::drop7_main(argc, argv); }
