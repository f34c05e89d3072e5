#if os(Linux)
  import Endpoints

  /// The origins that would not take the version of HTTP that they were first offered.
  struct ProtocolMemory {
    enum Demand {
      /// It answered `HTTP_1_1_REQUIRED`.
      case http1
      /// It did not agree to HTTP/1.1 in the handshake, so it may speak only HTTP/2.
      case bothOffered
    }

    /// Forgetting costs one more handshake, and lets a server change.
    private static var lifetime: Nanoseconds { 600_000_000_000 }
    private static var capacity: Int { 1024 }

    private var entries: [HostKey: (demand: Demand, expiry: Nanoseconds)] = [:]

    func demand(of host: HostKey, now: Nanoseconds) -> Demand? {
      guard !entries.isEmpty, let entry = entries[host], now < entry.expiry else { return nil }
      return entry.demand
    }

    mutating func note(_ demand: Demand, of host: HostKey, now: Nanoseconds) {
      if entries.count >= Self.capacity { entries.removeAll() }
      entries[host] = (demand, now + Self.lifetime)
    }
  }
#endif
