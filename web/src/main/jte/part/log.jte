@import dev.stoker.ops.LogWindow
@import dev.stoker.report.Amounts
@param LogWindow log
@param String base
@param boolean running
@param String title
!{boolean atEnd = log.size() - log.end() < 4;}
<section class="card">
  <header>
    <h2>${title}</h2>
    <span class="muted">@if(running && atEnd)Following live@else${Amounts.bytes(log.size())}@endif</span>
    <div class="actions">
      @if(log.start() > 0)
        <a class="button small" href="${base}?after=0">Start</a>
        <a class="button small" id="earlier" href="${base}?before=${log.start()}">Earlier</a>
      @endif
      @if(!atEnd)
        <a class="button small" href="${base}?after=${log.end()}">Later</a>
        <a class="button small" href="${base}">End</a>
      @endif
    </div>
  </header>
  @if(log.size() == 0 && !running)
    <p class="empty">Nothing was printed, or the log has been deleted.</p>
  @else
    <pre id="log" class="log" tabindex="0" aria-label="${title}" data-follow="${running && atEnd ? base + "/log" : null}" data-end="${log.end()}" data-at-end="${String.valueOf(atEnd || log.start() > 0)}"><span>${log.text()}</span></pre>
  @endif
</section>
