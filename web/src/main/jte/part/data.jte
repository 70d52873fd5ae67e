@import dev.stoker.protocol.Data
@import java.util.List
@param String title
@param List<Data> all
<section class="card">
  <header><h2>${title}</h2></header>
  @if(all.isEmpty())
    <p class="empty">The manifest declares none.</p>
  @else
    <div class="scroll"><table><tbody>
      @for(var data : all)<tr><th scope="row">${data.name()}</th><td><code>${data.address()}</code></td><td class="muted">${data.format()}</td></tr>@endfor
    </tbody></table></div>
  @endif
</section>
