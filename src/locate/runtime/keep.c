/* A linker drops a library that nothing refers to, and --undefined alone does not hold a shared one. The packages pull
 * in this object by name, and it refers to gpucheck-locate. */
int gpucheckDetailDrainDevices(void);

int (*const gpucheckKeepLocate)(void) = gpucheckDetailDrainDevices;
