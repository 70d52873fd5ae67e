@import dev.stoker.project.Pin
@import dev.stoker.report.Amounts
@import dev.stoker.web.Page
@import java.time.LocalDate
@param Page page
@param String revision
@param String pipeline
@param String runtime
@param Pin pin
@param LocalDate today
<tr>
  <th scope="row">${pipeline.isEmpty() ? "The whole project" : pipeline}</th>
  <td>${runtime}</td>
  <td class="tight">
    ${pin.until().toString()}
    @template.part.badge(pin.holdsOn(today) ? Amounts.count(pin.until().toEpochDay() - today.toEpochDay() + 1, "day") + " left" : "expired")
  </td>
  <td>${pin.reason()}</td>
  <td class="end">
    <form method="post" action="/settings/unpin">
      @template.part.fields(page, revision)
      <input type="hidden" name="pipeline" value="${pipeline}">
      <button class="small">Unpin</button>
    </form>
  </td>
</tr>
