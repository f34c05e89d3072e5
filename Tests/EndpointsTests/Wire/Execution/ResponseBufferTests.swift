import Endpoints
import Foundation
import Testing

struct ResponseBufferTests {
  private func buffer(_ status: ResponseStatus) -> ResponseBuffer {
    let options = RequestOptions(maxResponseBytes: 5, maxErrorBytes: 3)
    return ResponseBuffer(
      status: status, limits: RawRequest(url: URL(filePath: "/"), options: options).limits)
  }

  @Test func aSuccessMayReachItsLimitButNotPassIt() throws {
    var buffer = buffer(200)
    try buffer.expect(length: 5)
    let wantsMore = try [buffer.append(Data("abc".utf8)), buffer.append(Data("de".utf8))]
    let response = buffer.response(with: ResponseHead(status: 200))
    #expect(
      wantsMore == [true, true] && response.body.data == Data("abcde".utf8) && !response.isTruncated
    )
    #expect(throws: TransportError.self) { try buffer.append(Data([0])) }
  }

  @Test func aDeclaredLengthOverTheLimitIsRefusedAtOnce() {
    var buffer = buffer(200)
    let error = #expect(throws: TransportError.self) { try buffer.expect(length: .max) }
    #expect(error?.kind == .responseTooLarge)
  }

  @Test func anErrorBodyIsCutInstead() throws {
    var buffer = buffer(500)
    try buffer.expect(length: .max)
    let wantsMore = try [buffer.append(Data("abc".utf8)), buffer.append(Data("d".utf8))]
    let response = buffer.response(with: ResponseHead(status: 500))
    #expect(
      wantsMore == [true, false] && response.body.data == Data("abc".utf8) && response.isTruncated)
  }
}
