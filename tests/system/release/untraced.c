/* Knows nothing of the SDK: a thread writes a file. */
#include <fcntl.h>
#include <pthread.h>
#include <stdio.h>
#include <unistd.h>

static void* save(void* name) {
  const int file = open(name, O_WRONLY | O_CREAT, 0600);
  if (write(file, "saved\n", 6) == 6) puts("saved");
  close(file);
  return NULL;
}

int main(void) {
  pthread_t thread;
  pthread_create(&thread, NULL, save, "saved.txt");
  return pthread_join(thread, NULL);
}
