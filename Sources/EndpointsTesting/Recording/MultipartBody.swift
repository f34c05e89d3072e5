import Endpoints

#if canImport(FoundationEssentials)
  import FoundationEssentials
#else
  import Foundation
#endif

/// A multipart body, split so that each part can be redacted by its own name and type.
struct MultipartBody {
  struct Part {
    /// The field's name, in a form.
    let name: String?
    let type: String?
    let content: Data
  }

  let boundary: String
  /// What lies between the boundaries, from the preamble to the epilogue.
  private let pieces: [ArraySlice<UInt8>]

  /// Gives nil for any other type.
  init?(_ body: Data, type: String?) {
    guard let parsed = type.flatMap(ContentType.init(parsing:)),
      parsed.essence.hasPrefix("multipart/"), let boundary = parsed.parameters["boundary"],
      !boundary.isEmpty
    else { return nil }
    self.boundary = boundary
    pieces = ([0x0D, 0x0A] + body)
      .split(separator: Array("\r\n--\(boundary)".utf8), omittingEmptySubsequences: false)
  }

  /// The body as `edit` gives it. A part's headers go through `edit` too, as a part with no name.
  func rewritten(boundary: String? = nil, _ edit: (Part) -> Data) -> Data {
    let edited = pieces.map { piece in
      guard let gap = piece.firstRange(of: Array("\r\n\r\n".utf8)) else {
        return edit(Part(name: nil, type: nil, content: Data(piece)))
      }
      let head = piece[..<gap.upperBound]
      let headers = RawHeaders(parsing: Array(head.drop { $0 <= 0x20 }))
      let disposition = headers[.contentDisposition].flatMap { ContentType(parsing: "x/" + $0) }
      let part = Part(
        name: disposition?.parameters["name"], type: headers[.contentType],
        content: Data(piece[gap.upperBound...]))
      return edit(Part(name: nil, type: "text/plain", content: Data(head))) + edit(part)
    }
    return Data(edited.joined(separator: "\r\n--\(boundary ?? self.boundary)".utf8).dropFirst(2))
  }
}
