// What LoopbackServer needs on Linux and Swift's Glibc module lacks: epoll and accept4.
#pragma once

#ifdef __linux__
#include <sys/epoll.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <unistd.h>

// Sets close-on-exec in the same step, so that no child process can inherit the connection.
static inline int loopback_accept(int listener) {
  return (int)syscall(SYS_accept4, listener, (void *)0, (void *)0, SOCK_CLOEXEC);
}
#endif
