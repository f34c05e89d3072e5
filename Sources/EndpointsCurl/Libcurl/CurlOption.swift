#if os(Linux)
  import CCurl

  /// One option of an easy handle, which owns whatever libcurl keeps a pointer to.
  struct CurlOption: Sendable {
    enum Value: Sendable {
      case number(Int)
      case text(String?)
      case blob(Blob)
      case list(List)
    }

    /// Unchecked: the bytes never change.
    final class Blob: @unchecked Sendable {
      fileprivate let bytes: UnsafeMutableRawBufferPointer

      init(_ content: some Collection<UInt8>) {
        bytes = .allocate(byteCount: content.count, alignment: 1)
        bytes.copyBytes(from: content)
      }

      deinit { bytes.deallocate() }
    }

    /// Unchecked: the list never changes.
    final class List: @unchecked Sendable {
      fileprivate let first: UnsafeMutablePointer<curl_slist>?

      init(_ items: [String]) { first = items.reduce(nil) { curl_slist_append($0, $1) ?? $0 } }
      deinit { curl_slist_free_all(first) }
    }

    let option: CURLoption
    let value: Value
    /// What the user asked for, to name if libcurl refuses. With nil, a refusal does no harm.
    let purpose: String?

    init(_ option: CURLoption, _ value: Value, for purpose: String? = nil) {
      self.option = option
      self.value = value
      self.purpose = purpose
    }

    func apply(to easy: UnsafeMutableRawPointer) -> CURLcode {
      switch value {
      case .number(let number): ccurl_set_long(easy, option, number)
      case .text(let text?): ccurl_set_pointer(easy, option, text)
      case .text(nil): ccurl_set_pointer(easy, option, nil)
      case .blob(let blob): ccurl_set_blob(easy, option, blob.bytes.baseAddress, blob.bytes.count)
      case .list(let list): ccurl_set_pointer(easy, option, list.first)
      }
    }
  }
#endif
