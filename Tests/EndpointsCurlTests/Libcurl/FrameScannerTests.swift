#if os(Linux)
  import TestSupport
  import Testing
  @testable import EndpointsCurl

  struct FrameScannerTests {
    private func frame(_ type: UInt8, flags: UInt8 = 0, stream: UInt8, _ payload: [UInt8])
      -> [UInt8]
    {
      [0, UInt8(payload.count >> 8), UInt8(payload.count & 0xFF), type, flags, 0, 0, 0, stream]
        + payload
    }

    @Test func anySplitGivesTheSameFindings() {
      let goAway = frame(7, stream: 0, [0, 0, 1, 1, 0, 0, 0, 13] + Array("bye".utf8))
      let bytes = [
        frame(4, stream: 0, []), frame(1, flags: 4, stream: 1, [0x88]),
        // A body that looks like a frame is still a body.
        frame(0, stream: 1, goAway + [UInt8](repeating: 7, count: 300)),
        frame(0, flags: 9, stream: 1, [2, 0x61, 0, 0]), frame(0, flags: 1, stream: 9, []),
        frame(3, stream: 3, [0, 0, 0, 7]), frame(3, stream: 5, [0, 0, 0, 13]),
        frame(3, stream: 7, [0, 0, 0, 0]), frame(3, stream: 7, [7]), goAway,
      ].flatMap { $0 }
      let expected: [(Int, LogLine)] = [
        (1, .part(stream: 1, bodyCount: 0, isLast: false)),
        (1, .part(stream: 1, bodyCount: 320, isLast: false)),
        (1, .part(stream: 1, bodyCount: 1, isLast: true)),
        (9, .part(stream: 9, bodyCount: 0, isLast: true)), (3, .refused), (5, .downgraded),
        (0, .goAway(code: 13, lastStream: 257)),
      ]
      var generator = SeededGenerator(seed: 1)
      for longest in [1, 2, 9, 30, 1000] {
        var (scanner, rest) = (FrameScanner(), bytes[...])
        var found: [(Int, LogLine)] = []
        while !rest.isEmpty {
          let piece = rest.prefix(generator.int(in: 0...longest))
          rest.removeFirst(piece.count)
          piece.withUnsafeBytes { scanner.scan($0) { found.append(($0, $1)) } }
        }
        #expect(found.elementsEqual(expected, by: ==), "\(found)")
      }
    }
  }
#endif
