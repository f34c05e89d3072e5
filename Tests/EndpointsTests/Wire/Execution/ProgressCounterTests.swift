import Endpoints
import Synchronization
import Testing

struct ProgressCounterTests {
  private func reports(sending length: Int64?, _ steps: (inout ProgressCounter) -> Void)
    -> [[Int64?]]
  {
    let seen = Mutex<[TransferProgress]>([])
    var counter = ProgressCounter(
      { report in seen.withLock { $0.append(report) } }, bytesToSend: length)
    if counter != nil { steps(&counter!) }
    return seen.withLock { $0 }.map {
      [$0.bytesSent, $0.totalBytesToSend, $0.bytesReceived, $0.totalBytesToReceive]
    }
  }

  @Test func sentBytesNeverFallOrPassTheTotal() {
    let seen = reports(sending: 10) { counter in
      for total: Int64 in [4, 2, 4, 99] { counter.sent(total: total) }
    }
    #expect(seen == [[4, 10, 0, nil], [10, 10, 0, nil]])
  }

  @Test(arguments: [true, false])
  func aCompressedLengthCountsOnlyIfTheBodyStaysCompressed(decompresses: Bool) {
    let head = ResponseHead(status: 200, headers: [.contentLength: "3", .contentEncoding: "gzip"])
    let seen = reports(sending: nil) { counter in
      counter.received(head, decompresses: decompresses)
      counter.received(bytes: 3)
      counter.finish()
    }
    let expected: [[Int64?]] = [[0, nil, 3, decompresses ? nil : 3], [0, 0, 3, 3]]
    #expect(seen == expected)
  }
}
