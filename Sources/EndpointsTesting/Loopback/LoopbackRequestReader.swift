#if canImport(FoundationEssentials)
  import FoundationEssentials
#else
  import Foundation
#endif

/// Reads requests from a socket by RFC 9112, strictly, so that a client's slips are not forgiven.
struct LoopbackRequestReader {
  typealias Request = LoopbackServer.Request

  /// The request is malformed or too large, and is to be answered with this status.
  struct Refusal: Error {
    var status = 400
    let reason: String
  }

  /// The most that a head, a chunk's size line or the trailers may take.
  private static let lineBudget = 1 << 20

  private let socket: LoopbackSocket
  private let bodyLimit: Int?
  private var buffer: [UInt8] = []
  private var position = 0

  /// With a nil `bodyLimit`, bodies are counted and dropped.
  init(socket: LoopbackSocket, bodyLimit: Int?) {
    self.socket = socket
    self.bodyLimit = bodyLimit
  }

  mutating func waitForFirstByte() async throws {
    if position == buffer.count { try await refill() }
  }

  mutating func readHead(into request: inout Request) async throws {
    // A TLS handshake has no line end to wait for.
    guard buffer[position] > 0x20 else {
      request.bytes.append(contentsOf: buffer[position...])
      throw Refusal(reason: "The request does not start with a method.")
    }
    var budget = Self.lineBudget
    let words = try await line(of: &request, keeps: true, budget: &budget)
      .split(separator: 0x20, omittingEmptySubsequences: false)
    guard words.count == 3, words[2].starts(with: "HTTP/1.".utf8) else {
      throw Refusal(reason: "The request line is not a method, a target and HTTP/1.x.")
    }
    request.method = String(decoding: words[0], as: UTF8.self)
    request.target = String(decoding: words[1], as: UTF8.self)
    while case let field = try await line(of: &request, keeps: true, budget: &budget),
      !field.isEmpty
    {
      guard let colon = field.firstIndex(of: UInt8(ascii: ":")) else {
        throw Refusal(reason: "A header line has no colon.")
      }
      var value = field[(colon + 1)...]
      while value.first == 0x20 || value.first == 0x09 { value.removeFirst() }
      while value.last == 0x20 || value.last == 0x09 { value.removeLast() }
      request.headers.append(
        (String(decoding: field[..<colon], as: UTF8.self), String(decoding: value, as: UTF8.self)))
    }
  }

  mutating func readBody(into request: inout Request) async throws {
    let lengths = request.headerValues("Content-Length")
    let codings = request.headerValues("Transfer-Encoding")
    guard lengths.count + codings.count <= 1 else {
      throw Refusal(reason: "The request has more than one framing header.")
    }
    if let length = lengths.first {
      try await read(Self.size(length, radix: 10), into: &request)
    } else if let coding = codings.first {
      guard coding.lowercased() == "chunked" else {
        throw Refusal(reason: "The transfer coding is not chunked.")
      }
      try await readChunks(into: &request)
    }
  }

  /// Drops what arrives, and throws when the connection ends.
  mutating func discardEverything() async throws {
    while true {
      position = buffer.count
      try await refill()
      await Task.yield()
    }
  }

  private mutating func readChunks(into request: inout Request) async throws {
    let keeps = bodyLimit != nil
    while true {
      var budget = Self.lineBudget
      let digits = try await line(of: &request, keeps: keeps, budget: &budget)
        .prefix { $0 != UInt8(ascii: ";") }
      let size = try Self.size(String(decoding: digits, as: UTF8.self), radix: 16)
      if size == 0 {
        while try await !line(of: &request, keeps: keeps, budget: &budget).isEmpty {}
        return
      }
      try await read(size, into: &request)
      guard try await line(of: &request, keeps: keeps, budget: &budget).isEmpty else {
        throw Refusal(reason: "A chunk is longer than its size says.")
      }
    }
  }

  private mutating func read(_ count: Int64, into request: inout Request) async throws {
    if let bodyLimit {
      // Framing is kept too. One-byte chunks take six bytes each; more than that is padding.
      guard count <= Int64(max(0, bodyLimit)) - request.bodyLength,
        (request.bytes.count - Self.lineBudget) / 6 <= bodyLimit
      else {
        throw Refusal(
          status: 413,
          reason: "The body is over \(bodyLimit) bytes. Raise maxBodyBytes or turn off keepsBodies."
        )
      }
    }
    var remaining = count
    while remaining > 0 {
      if position == buffer.count {
        await Task.yield()
        try await refill()
      }
      let taken = Int(min(remaining, Int64(buffer.count - position)))
      if bodyLimit != nil {
        let piece = Data(buffer[position..<position + taken])
        request.body.append(piece)
        request.bytes.append(piece)
      }
      position += taken
      remaining -= Int64(taken)
      request.bodyLength += Int64(taken)
    }
  }

  /// The next line without its CRLF.
  private mutating func line(
    of request: inout Request, keeps: Bool, budget: inout Int
  ) async throws -> [UInt8] {
    var line: [UInt8] = []
    defer { if keeps { request.bytes.append(contentsOf: line) } }
    while line.last != 0x0A {
      try await waitForFirstByte()
      let end = buffer.withUnsafeBufferPointer { bytes in
        var index = position
        while index < bytes.count - 1, bytes[index] != 0x0A { index += 1 }
        return index + 1
      }
      line.append(contentsOf: buffer[position..<end])
      budget -= end - position
      position = end
      guard budget >= 0 else { throw Refusal(status: 431, reason: "The head is over 1 MiB.") }
    }
    guard line.count >= 2, line[line.count - 2] == 0x0D else {
      throw Refusal(reason: "A line ends with a bare LF.")
    }
    return Array(line[..<(line.count - 2)])
  }

  private mutating func refill() async throws {
    buffer.removeAll(keepingCapacity: true)
    position = 0
    try await socket.receive(into: &buffer)
  }

  private static func size(_ text: String, radix: Int) throws -> Int64 {
    guard text.first?.isHexDigit == true, let size = Int64(text, radix: radix) else {
      throw Refusal(reason: "A length is not a number.")
    }
    return size
  }
}
