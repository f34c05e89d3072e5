#if os(Linux)
  import CCurl
  import Glibc

  /// The URL that an easy handle was last given. Most calls go to the same origin as the one before,
  /// and libcurl need not parse that again.
  struct LoadedURL: ~Copyable {
    private var origin: UnsafeMutablePointer<CChar>?
    private var parsed: OpaquePointer?

    deinit {
      free(origin)
      curl_url_cleanup(parsed)
    }

    /// Returns false if libcurl refuses the text for its length.
    mutating func load(
      _ url: UnsafePointer<CChar>, isOrigin: Bool, into easy: UnsafeMutableRawPointer
    )
      -> Bool
    {
      if let origin, strcmp(origin, url) == 0 { return true }
      self = LoadedURL()
      // libcurl's copy of a parsed URL can lose an IPv6 zone, which starts with a percent sign.
      if isOrigin, strchr(url, 0x25) == nil, let handle = curl_url() {
        if curl_url_set(handle, CURLUPART_URL, url, 0) == CURLUE_OK {
          (origin, parsed) = (strdup(url), handle)
        } else {
          curl_url_cleanup(handle)
        }
      }
      ccurl_set_pointer(easy, CURLOPT_CURLU, UnsafeRawPointer(parsed))
      return ccurl_set_pointer(easy, CURLOPT_URL, url) == CURLE_OK
    }
  }
#endif
