import EndpointsTesting

/// A port of 127.0.0.1 that refuses connections, and that the system gives to no one else.
///
/// On Linux a server that sets `SO_REUSEADDR` can still listen on it, so there is no race between
/// choosing a port and using it.
public struct ReservedPort: Sendable {
  private let holder: LoopbackServer

  public init() throws {
    holder = try LoopbackServer(always: .close)
    holder.stop()
  }

  public var number: Int { holder.port }
}
