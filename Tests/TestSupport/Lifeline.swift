import Foundation

/// A shell, in a process group of its own, whose standard input ends when this object or this whole
/// process goes. A script that waits for that can clean up even after a crash.
final class Lifeline: Sendable {
  let pid: pid_t
  private let end: Int32

  init(script: String, arguments: [String], environment: [String: String] = [:]) throws {
    var ends: [Int32] = [-1, -1]
    #if os(Linux)
      let type = Int32(SOCK_STREAM.rawValue | SOCK_CLOEXEC.rawValue)
      var actions = posix_spawn_file_actions_t()
      var attributes = posix_spawnattr_t()
    #else
      let type = SOCK_STREAM
      var actions: posix_spawn_file_actions_t?
      var attributes: posix_spawnattr_t?
    #endif
    guard socketpair(AF_UNIX, type, 0, &ends) == 0 else {
      throw SetupError("socketpair failed: \(String(cString: strerror(errno)))")
    }
    defer { close(ends[1]) }

    posix_spawn_file_actions_init(&actions)
    defer { posix_spawn_file_actions_destroy(&actions) }
    posix_spawn_file_actions_adddup2(&actions, ends[1], 0)
    posix_spawn_file_actions_addopen(&actions, 1, "/dev/null", O_WRONLY, 0)
    posix_spawn_file_actions_adddup2(&actions, 1, 2)
    // libcurl's sockets lack close-on-exec. A child that held one would keep its connection open.
    #if os(Linux)
      // Swift's Glibc module hides this GNU extension.
      typealias CloseFrom = @convention(c) (UnsafeMutableRawPointer, Int32) -> Int32
      if let symbol = dlsym(nil, "posix_spawn_file_actions_addclosefrom_np") {
        _ = unsafeBitCast(symbol, to: CloseFrom.self)(&actions, 3)
      }
      let closing: Int32 = 0
    #else
      let closing = POSIX_SPAWN_CLOEXEC_DEFAULT
    #endif

    posix_spawnattr_init(&attributes)
    defer { posix_spawnattr_destroy(&attributes) }
    let flags = closing | POSIX_SPAWN_SETPGROUP | POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF
    posix_spawnattr_setflags(&attributes, Int16(flags))
    // The pool's threads block most signals, and a child would inherit that.
    var signals = sigset_t()
    sigemptyset(&signals)
    posix_spawnattr_setsigmask(&attributes, &signals)
    sigaddset(&signals, SIGPIPE)
    posix_spawnattr_setsigdefault(&attributes, &signals)

    let argv = (["sh", "-c", script, "sh"] + arguments).map { strdup($0) }
    let envp = environment.map { strdup("\($0.key)=\($0.value)") }
    defer { for string in argv + envp { free(string) } }
    var pid: pid_t = 0
    let code = posix_spawn(&pid, "/bin/sh", &actions, &attributes, argv + [nil], envp + [nil])
    guard code == 0 else {
      close(ends[0])
      throw SetupError("Could not start sh: \(String(cString: strerror(code)))")
    }
    self.pid = pid
    end = ends[0]
  }

  deinit { close(end) }
}
