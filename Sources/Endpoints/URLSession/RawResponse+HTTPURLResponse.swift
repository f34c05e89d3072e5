#if URLSession || canImport(Darwin)
  import Foundation
  #if canImport(FoundationNetworking)
    import FoundationNetworking
  #endif

  extension RawResponse {
    /// Creates a response from one that another stack fetched, for the client to decode.
    ///
    /// `HTTPURLResponse` keeps neither the order of headers nor their lines, so they come sorted by
    /// name and joined. Only `Set-Cookie` is split again.
    public init(_ response: HTTPURLResponse, body: Data) {
      var head = ResponseHead(response)
      head.address = response.url.map { Address($0.absoluteString) }
      self.init(head: head, body: RawBody(body))
    }
  }

  extension ResponseHead {
    init(_ response: HTTPURLResponse) {
      let fields = response.allHeaderFields.map { key, value in
        (name: key.base as? String ?? "\(key)", value: value as? String ?? "\(value)")
      }
      var headers = RawHeaders()
      for field in fields.sorted(by: { $0.name < $1.name }) {
        let name = HeaderName(name: field.name)
        var value = field.value
        while value.utf8.last.map(ASCII.isBlank) == true { value.unicodeScalars.removeLast() }
        for line in name == .setCookie ? Self.cookies(in: value) : [value] {
          headers.append(name, value: line)
        }
      }
      self.init(status: ResponseStatus(code: response.statusCode), headers: headers)
    }

    /// A comma starts a new cookie only if `name=` follows, which it does not in an `Expires` date.
    private static func cookies(in joined: String) -> [String] {
      joined.components(separatedBy: ", ").reduce(into: []) { cookies, piece in
        if cookies.isEmpty || piece.utf8.drop(while: ByteSet.token.contains).first == 0x3D {
          cookies.append(piece)
        } else {
          cookies[cookies.count - 1] += ", " + piece
        }
      }
    }
  }
#endif
