/// Where the time of one exchange went, up to its response's first byte.
public struct TransferTimings: Hashable, Sendable {
  /// How long the DNS look-up took.
  public var nameLookup: Duration
  /// How long the TCP connection took, after the look-up.
  public var connect: Duration
  /// How long the TLS handshake took, after connecting.
  public var tlsHandshake: Duration
  /// The time from leaving the queue to the response's first byte, with the phases above in it.
  public var firstByte: Duration
  /// Whether a kept-alive connection was used, which makes the first three zero.
  public var reusedConnection: Bool

  /// Creates timings.
  public init(
    nameLookup: Duration = .zero, connect: Duration = .zero, tlsHandshake: Duration = .zero,
    firstByte: Duration = .zero, reusedConnection: Bool = false
  ) {
    self.nameLookup = nameLookup
    self.connect = connect
    self.tlsHandshake = tlsHandshake
    self.firstByte = firstByte
    self.reusedConnection = reusedConnection
  }
}
