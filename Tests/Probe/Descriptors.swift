#if os(Linux)
  import Endpoints
  import EndpointsCurl
  import Foundation

  /// How the executor shares the process's descriptors.
  enum Descriptors {
    static func manyHosts() async throws {
      let resource = __rlimit_resource_t(RLIMIT_NOFILE.rawValue)
      var limit = rlimit(rlim_cur: 1_024, rlim_max: 1_024)
      guard setrlimit(resource, &limit) == 0 else { Probe.fail("Cannot limit descriptors.") }
      let hosts = (0..<Probe.number("hosts")).map { "host\($0).endpoints.test" }
      let isInTurn = Probe.text("order") == "inTurn"
      let server = "127.0.0.1:\(Probe.number("port"))"
      let executor = Probe.executor {
        $0.hostOverrides = Dictionary(uniqueKeysWithValues: hosts.map { ($0, server) })
        if isInTurn { $0.maxRequestsPerHost = 1_024 }
      }
      @Sendable func failure(at host: String) async -> String? {
        guard let url = URL(string: "http://\(host)/\(isInTurn ? "ok" : "slow")") else {
          return "\(host) makes no URL."
        }
        do { try await executor.get(url) } catch { return "\(error)" }
        return nil
      }
      let watch = ShortageWatch()
      var failures: [String] = []
      if isInTurn {
        for host in hosts { if let failure = await failure(at: host) { failures.append(failure) } }
      } else {
        await withTaskGroup(of: String?.self) { group in
          for host in hosts { group.addTask { await failure(at: host) } }
          for await case let failure? in group { failures.append(failure) }
        }
      }
      Probe.report("shortages", watch.finish())
      Probe.report("answered", hosts.count - failures.count)
      Probe.report("lastFailure", failures.last ?? "")
    }

    /// Has a child list its descriptors before the first call, and again with connections open.
    static func child() async throws {
      listDescriptorsOfChild()
      let executor = Probe.executor()
      try await executor.get(Probe.url("cleartext"))
      try await executor.get(Probe.url())
      FileHandle.standardOutput.write(Data("after the calls\n".utf8))
      withExtendedLifetime(executor) { listDescriptorsOfChild() }
    }

    private static func listDescriptorsOfChild() {
      let words: [String] = ["ls", "-l", "/proc/self/fd"]
      let arguments = words.map { strdup($0) }
      defer { for argument in arguments { free(argument) } }
      var (pid, status): (pid_t, Int32) = (0, 0)
      guard posix_spawn(&pid, "/bin/ls", nil, nil, arguments + [nil], [nil]) == 0,
        waitpid(pid, &status, 0) == pid, status == 0
      else { Probe.fail("Cannot run ls.") }
    }
  }
#endif
