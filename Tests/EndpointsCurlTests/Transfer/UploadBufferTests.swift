#if os(Linux)
  import Foundation
  import Testing
  @testable import EndpointsCurl

  struct UploadBufferTests {
    private func read(_ count: Int, from buffer: inout UploadBuffer) -> String? {
      var bytes = [UInt8](repeating: 0, count: count)
      return bytes.withUnsafeMutableBytes { buffer.read(into: $0) }
        .map { String(decoding: bytes[..<$0], as: UTF8.self) }
    }

    @Test func holdsAtMostOneChunkAhead() {
      var buffer = UploadBuffer()
      var demands = [buffer.takeDemand(), buffer.takeDemand()]
      buffer.produced(Data("abc".utf8), pass: 0)
      demands.append(buffer.takeDemand())
      var reads = [read(2, from: &buffer)]
      demands.append(buffer.takeDemand())
      buffer.produced(nil, pass: 0)
      reads += [read(2, from: &buffer), read(2, from: &buffer)]
      demands.append(buffer.takeDemand())
      #expect(demands == [true, false, false, true, false])
      #expect(reads == ["ab", "c", ""] && buffer.sentCount == 3)
    }

    @Test func isStarvedOnlyWhileLibcurlWaits() {
      var buffer = UploadBuffer()
      #expect(!buffer.isStarved)
      #expect(read(1, from: &buffer) == nil && buffer.isStarved)
      buffer.produced(Data("a".utf8), pass: 0)
      #expect(!buffer.isStarved)
    }

    @Test func dropsAChunkFromBeforeARewind() {
      var buffer = UploadBuffer()
      buffer.rewind()
      buffer.produced(Data("old".utf8), pass: 0)
      #expect(read(9, from: &buffer) == nil)
      buffer.produced(Data("new".utf8), pass: 1)
      #expect(read(9, from: &buffer) == "new")
    }

    @Test func aSliceInMemoryRewindsWithNoProducer() {
      var buffer = UploadBuffer(whole: Data("-abc".utf8).dropFirst())
      let first = read(2, from: &buffer)
      buffer.rewind()
      let wantsChunk = buffer.takeDemand()
      #expect(
        [first, read(9, from: &buffer), read(9, from: &buffer)] == ["ab", "abc", ""] && !wantsChunk)
    }
  }
#endif
