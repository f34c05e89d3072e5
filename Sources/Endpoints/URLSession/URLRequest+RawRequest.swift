#if URLSession || canImport(Darwin)
  import Foundation
  #if canImport(FoundationNetworking)
    import FoundationNetworking
  #endif

  extension URLRequest {
    /// Creates a request for another stack to send.
    ///
    /// Lines of the same header are joined, and the idle timeout becomes `timeoutInterval`. Files in
    /// the body are read into memory before this returns.
    ///
    /// - Throws: ``InvalidRequestError`` if the request is not valid. ``TransportError`` if a file
    ///   cannot be read, or the body is a stream: collect that first.
    public init(_ rawRequest: RawRequest) throws {
      try rawRequest.validate()
      try self.init(headOf: rawRequest)
      // FoundationNetworking drops fractions of a second, which must not leave zero.
      let seconds = rawRequest.limits.idleTimeout.map { Swift.max($0 / .seconds(1), 1) }
      timeoutInterval = seconds ?? SessionPlatform.longestTimeout
      httpBody = try rawRequest.body.map { body in
        try body.data ?? body.parts.reduce(into: Data()) { try $0.append(Self.contents(of: $1)) }
      }
    }

    /// Takes the method, URL and headers of a valid request.
    init(headOf request: RawRequest) throws {
      guard let url = request.url else {
        throw InvalidRequestError("Foundation cannot make a URL of \(request.address.redacted).")
      }
      self.init(url: url)
      httpMethod = request.method.rawValue
      guard httpMethod == request.method.rawValue else {
        throw TransportError.unsupported("send the method \(request.method) in that case")
      }
      var fields: [RawHeaders.Element] = []
      request.forEachOutgoingHeader { name, value in
        guard let index = fields.firstIndex(where: { $0.name == name }) else {
          return fields.append((name, value))
        }
        fields[index].value += (name == .cookie ? "; " : ", ") + value
      }
      for (name, value) in fields { setValue(value, forHTTPHeaderField: name.name) }
    }

    private static func contents(of part: RawBody) throws -> Data {
      if let data = part.data { return data }
      guard let (url, wanted) = part.file else {
        throw TransportError(
          .unsupported,
          "a URLRequest cannot hold a streamed body. Replace it with the result of collect(upTo:).",
          mayHaveBeenSent: false)
      }
      let range = try DiskFile.range(wanted, of: url, size: DiskFile.size(of: url))
      let file = try FileHandle.reading(url)
      try file.seek(toOffset: UInt64(range.lowerBound))
      return try file.read(upToCount: range.count) ?? Data()
    }
  }
#endif
