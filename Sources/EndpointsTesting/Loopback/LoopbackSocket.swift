import Synchronization

#if canImport(FoundationEssentials)
  import FoundationEssentials
#else
  import Foundation
#endif

#if canImport(Glibc)
  import CLoopback
  import Glibc
#else
  import Darwin
#endif

/// A non-blocking TCP socket that one task uses and any thread may close.
///
/// Every system call is made under the lock, so none can reach a descriptor that has been reused.
/// Waits end when the socket closes, not when the task is cancelled.
final class LoopbackSocket: Sendable {
  struct Closed: Error {}

  private struct State {
    var descriptor: Int32?
    var watch: (poller: LoopbackPoller, token: UInt)?
    /// Whether the poller has reported something since the last attempt.
    var mayBeReady = false
    var waiter: CheckedContinuation<Void, Never>?
  }

  #if canImport(Glibc)
    private static let streamType = Int32(SOCK_STREAM.rawValue | SOCK_CLOEXEC.rawValue)
  #else
    private static let streamType = SOCK_STREAM
  #endif

  private let state: Mutex<State>

  private init(descriptor: Int32) {
    _ = fcntl(descriptor, F_SETFD, FD_CLOEXEC)
    _ = fcntl(descriptor, F_SETFL, O_NONBLOCK)
    Self.set(descriptor, Int32(IPPROTO_TCP), TCP_NODELAY, to: Int32(1))
    #if canImport(Darwin)
      Self.set(descriptor, SOL_SOCKET, SO_NOSIGPIPE, to: Int32(1))
    #endif
    state = Mutex(State(descriptor: descriptor))
  }

  deinit { close() }

  /// Binds a socket to a port of 127.0.0.1; with 0, to one that the system picks.
  static func bound(to port: Int) throws -> (socket: LoopbackSocket, port: Int) {
    let descriptor = socket(AF_INET, streamType, 0)
    guard descriptor >= 0 else { throw LoopbackServer.Failure(unableTo: "open a socket") }
    let result = LoopbackSocket(descriptor: descriptor)
    set(descriptor, SOL_SOCKET, SO_REUSEADDR, to: Int32(1))
    var address = sockaddr_in()
    address.sin_family = sa_family_t(AF_INET)
    address.sin_port = UInt16(port).bigEndian
    address.sin_addr.s_addr = UInt32(0x7F00_0001).bigEndian
    var size = socklen_t(MemoryLayout<sockaddr_in>.size)
    let isBound = withUnsafeMutablePointer(to: &address) {
      $0.withMemoryRebound(to: sockaddr.self, capacity: 1) {
        bind(descriptor, $0, size) == 0 && getsockname(descriptor, $0, &size) == 0
      }
    }
    guard isBound else { throw LoopbackServer.Failure(unableTo: "bind 127.0.0.1:\(port)") }
    return (result, Int(UInt16(bigEndian: address.sin_port)))
  }

  func startListening() throws {
    try state.withLock { state in
      guard let descriptor = state.descriptor, listen(descriptor, 4096) == 0 else {
        throw LoopbackServer.Failure(unableTo: "listen")
      }
    }
  }

  /// Lets the socket's waits be woken. Call it once, before any of them.
  func attach(to poller: LoopbackPoller, onPeerClose: @escaping @Sendable () -> Void = {}) throws {
    try state.withLock { state in
      guard let descriptor = state.descriptor else { throw Closed() }
      let token = try poller.watch(descriptor) { [self] peerClosed in
        wake()
        if peerClosed { onPeerClose() }
      }
      state.watch = (poller, token)
    }
  }

  /// The next connection. Throws `Closed`, or a failure that may pass, such as a lack of descriptors.
  func nextConnection() async throws -> LoopbackSocket {
    #if canImport(Glibc)
      let descriptor = try await retrying { Int(loopback_accept($0)) }
    #else
      let descriptor = try await retrying { Int(accept($0, nil, nil)) }
    #endif
    return LoopbackSocket(descriptor: Int32(descriptor))
  }

  /// Appends at least one byte to `buffer`, or throws once the peer has no more to send.
  func receive(into buffer: inout [UInt8]) async throws {
    let count = try await retrying { descriptor in
      withUnsafeTemporaryAllocation(of: UInt8.self, capacity: 64 << 10) { scratch in
        let count = recv(descriptor, scratch.baseAddress, scratch.count, 0)
        if count > 0 { buffer.append(contentsOf: UnsafeBufferPointer(rebasing: scratch[..<count])) }
        return count
      }
    }
    if count == 0 { throw Closed() }
  }

  /// Returns once the kernel has taken all of `data`.
  func transmit(_ data: Data) async throws {
    var offset = 0
    while offset < data.count {
      offset += try await retrying { descriptor in
        data.withUnsafeBytes {
          send(descriptor, $0.baseAddress! + offset, $0.count - offset, Int32(MSG_NOSIGNAL))
        }
      }
    }
  }

  /// Tells the peer that nothing more will come, while reading goes on.
  func finishSending() {
    state.withLock { if let descriptor = $0.descriptor { shutdown(descriptor, Int32(SHUT_WR)) } }
  }

  func close(abruptly: Bool = false) {
    let watch = state.withLock { state in
      if let descriptor = state.descriptor.take() {
        if abruptly {
          Self.set(descriptor, SOL_SOCKET, SO_LINGER, to: linger(l_onoff: 1, l_linger: 0))
        } else {
          // A child process between fork and exec holds a copy, which would keep the socket open.
          shutdown(descriptor, Int32(SHUT_RDWR))
        }
        closeDescriptor(descriptor)
      }
      return state.watch.take()
    }
    if let watch { watch.poller.forget(watch.token) }
    wake()
  }

  private func wake() {
    let waiter = state.withLock { state in
      state.mayBeReady = true
      return state.waiter.take()
    }
    waiter?.resume()
  }

  /// Repeats a system call until it no longer would block.
  private func retrying(_ call: (Int32) -> Int) async throws -> Int {
    while true {
      let (result, code) = try state.withLock { state in
        guard let descriptor = state.descriptor else { throw Closed() }
        state.mayBeReady = false
        return (call(descriptor), errno)
      }
      if result >= 0 { return result }
      guard code == EAGAIN else {
        throw LoopbackServer.Failure(unableTo: "use a socket", code: code)
      }
      await withCheckedContinuation { continuation in
        let isReady = state.withLock { state in
          if !state.mayBeReady { state.waiter = continuation }
          return state.mayBeReady
        }
        if isReady { continuation.resume() }
      }
    }
  }

  private static func set(
    _ descriptor: Int32, _ level: Int32, _ option: Int32, to value: some BitwiseCopyable
  ) {
    withUnsafeBytes(of: value) {
      _ = setsockopt(descriptor, level, option, $0.baseAddress, socklen_t($0.count))
    }
  }
}

/// The system's `close`, which the method of that name hides.
private func closeDescriptor(_ descriptor: Int32) { close(descriptor) }

extension LoopbackServer.Failure {
  init(unableTo action: String, code: Int32 = errno) {
    description = "LoopbackServer could not \(action): \(String(cString: strerror(code)))."
  }
}
