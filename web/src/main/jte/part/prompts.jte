@import dev.stoker.web.Said
@import java.util.List
@param List<Said.Line> prompts
@param boolean linked
@for(var line : prompts)
  <p class="banner warn">
    <span><strong>${line.verb()}</strong> @template.part.text(line.text())</span>
    @if(line.warning())<a href="/settings#pins">Pins</a>@elseif(linked)<a href="/runtimes">Upgrades</a>@endif
  </p>
@endfor
