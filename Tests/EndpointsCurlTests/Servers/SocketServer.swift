#if os(Linux)
  import Foundation
  import TestSupport

  /// An HTTP/1.1 server in another process, with or without TLS, that really closes its sockets.
  ///
  /// - `/early/STATUS` answers `early` after the head, and closes with the body unread.
  /// - `/split` answers 413 and closes, in one packet that has a TLS record for each of head and body.
  /// - `/sip` answers at once, rests, and then reads the body slowly. `/sipped` tells how much came.
  /// - `/park` answers, and keeps the connection until `/release`, which answers once it is closed.
  /// - `/count` answers with how often it has been called.
  /// - `/slow` answers after half a second, and any other path at once.
  struct SocketServer {
    private static let program = #"""
      import contextlib
      import itertools
      import queue
      import resource
      import socket
      import ssl
      import sys
      import threading
      import time

      release, closed, counter = threading.Event(), threading.Event(), itertools.count(1)
      sipped: queue.Queue[int] = queue.Queue()
      context = None
      if len(sys.argv) > 1:
          context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
          context.load_cert_chain(sys.argv[1], sys.argv[2])


      def answer(peer: socket.socket, text: str, status: str = "200", headers: str = "") -> None:
          peer.sendall(f"HTTP/1.1 {status} X\r\n{headers}Content-Length: {len(text)}\r\n\r\n{text}".encode())


      def converse(peer: socket.socket) -> str:
          """Returns the path that ended the connection."""
          with peer, peer.makefile("rb") as reader:
              while line := reader.readline():
                  path, length = line.split()[1].decode(), 0
                  while header := reader.readline().strip().lower():
                      if header.startswith(b"content-length:"):
                          length = int(header.partition(b":")[2])
                  if path.startswith("/early/"):
                      answer(peer, "early", path[-3:], "Connection: close\r\n")
                      return path
                  if path == "/split":
                      reader.readline()
                      time.sleep(0.2)
                      peer.setsockopt(socket.IPPROTO_TCP, socket.TCP_CORK, 1)
                      peer.sendall(b"HTTP/1.1 413 X\r\nContent-Length: 5\r\n\r\n")
                      peer.sendall(b"early")
                      peer.shutdown(socket.SHUT_WR)
                      return path
                  if path == "/sip":
                      answer(peer, "early")
                      time.sleep(2)
                      count = 0
                      for _ in range(28):
                          count += len(reader.read(32 << 10))
                          time.sleep(0.25)
                      sipped.put(count + len(reader.read(length - count)))
                      continue
                  if path == "/sipped":
                      answer(peer, str(sipped.get(timeout=60)))
                      continue
                  reader.read(length)
                  if path == "/slow":
                      time.sleep(0.5)
                  if path == "/release":
                      release.set()
                      closed.wait(60)
                  answer(peer, str(next(counter)) if path == "/count" else "ok")
                  if path == "/park":
                      release.wait(60)
                      if context:
                          # This sends close_notify, and does not wait for the client's.
                          peer.setblocking(False)
                          with contextlib.suppress(ssl.SSLWantReadError):
                              peer.unwrap()
                      return path
          return ""


      def serve(peer: socket.socket) -> None:
          with contextlib.suppress(OSError):
              peer.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
              if converse(context.wrap_socket(peer, server_side=True) if context else peer) == "/park":
                  closed.set()


      most = resource.getrlimit(resource.RLIMIT_NOFILE)[1]
      resource.setrlimit(resource.RLIMIT_NOFILE, (most, most))
      threading.stack_size(256 << 10)
      listener = socket.create_server(("127.0.0.1", 0), backlog=4096)
      print(listener.getsockname()[1], flush=True)
      while True:
          threading.Thread(target=serve, args=(listener.accept()[0],), daemon=True).start()
      """#

    let port: Int
    private let usesTLS: Bool
    private let process: ChildProcess

    init(usesTLS: Bool = false) async throws {
      let identity = try await Certificates.shared.server
      let process = try ChildProcess(
        ["/usr/bin/python3", "-c", Self.program]
          + (usesTLS ? [identity.certificate.path, identity.key.path] : []))
      try await process.waitUntilReady(package: "python3") { process.output.hasSuffix("\n") }
      guard let port = Int(process.output.dropLast()) else {
        throw SetupError("The server printed no port: \(process.output)")
      }
      self.port = port
      self.usesTLS = usesTLS
      self.process = process
    }

    func stop() { process.stop() }

    func url(_ path: String) -> URL {
      URL(string: "\(usesTLS ? "https" : "http")://127.0.0.1:\(port)\(path)")!
    }
  }
#endif
