#if canImport(FoundationEssentials)
  import FoundationEssentials
#else
  import Foundation
#endif

/// A file in a multipart form. Make it a property of a body that ``MultipartEncoder`` encodes.
public struct FilePart: Sendable {
  /// The content.
  public var body: RawBody

  /// The name that the server is told. Without one, most servers take the part for a plain field.
  public var filename: String?

  /// The part's `Content-Type`.
  public var contentType: String

  /// Creates a part from any body, such as a stream or a range of a file.
  ///
  /// The content type defaults to the body's, then to the usual one for the filename's extension,
  /// then to `application/octet-stream`.
  public init(body: RawBody, filename: String?, contentType: String? = nil) {
    self.body = body
    self.filename = filename
    self.contentType =
      contentType ?? body.contentType ?? filename.flatMap(Self.usualContentType)
      ?? "application/octet-stream"
  }

  /// Creates a part from bytes in memory. The content type defaults to the filename's usual one.
  public init(data: Data, filename: String, contentType: String? = nil) {
    self.init(body: RawBody(data), filename: filename, contentType: contentType)
  }

  /// Creates a part that streams from disk when the request is sent.
  ///
  /// The filename defaults to the file's own, and the content type to the filename's usual one.
  public init(fileURL: URL, filename: String? = nil, contentType: String? = nil) {
    self.init(
      body: .file(fileURL), filename: filename ?? fileURL.lastPathComponent,
      contentType: contentType)
  }

  private static func usualContentType(for filename: String) -> String? {
    guard let dot = filename.utf8.lastIndex(of: UInt8(ascii: ".")) else { return nil }
    return contentTypes[ByteScanner.lowercased(filename.utf8[dot...].dropFirst())]
  }

  private static let contentTypes = [
    "avif": "image/avif", "css": "text/css", "csv": "text/csv", "doc": "application/msword",
    "docx": "application/vnd.openxmlformats-officedocument.wordprocessingml.document",
    "flac": "audio/flac", "gif": "image/gif", "gz": "application/gzip", "heic": "image/heic",
    "htm": "text/html", "html": "text/html", "jpeg": "image/jpeg", "jpg": "image/jpeg",
    "js": "text/javascript", "json": "application/json", "m4a": "audio/mp4",
    "md": "text/markdown", "mov": "video/quicktime", "mp3": "audio/mpeg", "mp4": "video/mp4",
    "ogg": "audio/ogg", "pdf": "application/pdf", "png": "image/png",
    "pptx": "application/vnd.openxmlformats-officedocument.presentationml.presentation",
    "svg": "image/svg+xml", "tar": "application/x-tar", "tif": "image/tiff", "tiff": "image/tiff",
    "txt": "text/plain", "wasm": "application/wasm", "wav": "audio/wav", "webm": "video/webm",
    "webp": "image/webp", "xls": "application/vnd.ms-excel",
    "xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
    "xml": "application/xml", "yaml": "application/yaml", "yml": "application/yaml",
    "zip": "application/zip",
  ]
}

extension FilePart: Encodable {
  /// Adds the file to a multipart form.
  ///
  /// - Throws: ``InvalidRequestError`` if the encoder is not ``MultipartEncoder``'s.
  public func encode(to encoder: any Encoder) throws {
    guard let encoder = encoder as? FormNodeEncoder else {
      throw FormField.error(
        DecodingExplanation.subject(encoder.codingPath),
        "is a file; set the endpoint's bodyEncoder to MultipartEncoder()")
    }
    encoder.node.value = .file(self)
  }
}
