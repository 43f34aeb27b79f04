/* The driver loads this when it begins a dump. */
int standInDumpWriter;
