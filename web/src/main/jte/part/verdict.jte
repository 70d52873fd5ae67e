@import dev.stoker.trial.Verdict
@import dev.stoker.web.Show
@import gg.jte.Content
@import java.time.Instant
@param Verdict verdict
@param Instant time = null
@param Content action = null
<article class="verdict">
  <p class="line">
    @template.part.badge(verdict.verdict())
    <strong>${verdict.pipeline()}</strong>
    <span>@if(verdict.from().equals(verdict.to()))on ${verdict.from()}@else${verdict.from()} → ${verdict.to()}@endif</span>
    @if(time != null)<span class="muted">${Show.time(time)}</span>@endif
  </p>
  <p>@template.part.text(verdict.reason())</p>
  @if(!verdict.notes().isEmpty())
    <ul class="muted">@for(var note : verdict.notes())<li>@template.part.text(note)</li>@endfor</ul>
  @endif
  @if(!verdict.examples().isEmpty())
    <h3>Rows that differ</h3>
    <pre class="rows" tabindex="0">${String.join("\n", verdict.examples())}</pre>
  @endif
  ${action}
</article>
